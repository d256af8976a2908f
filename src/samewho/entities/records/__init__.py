"""Which records, extracted elsewhere, are about one entity. They have a name and a description, and no document."""
