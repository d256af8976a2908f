"""The explorer: pages and a JSON API over one store. It holds no logic of its own."""
