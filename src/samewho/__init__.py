"""samewho: who is who across your documents."""
