"""How well a response's chains agree with a key's."""
