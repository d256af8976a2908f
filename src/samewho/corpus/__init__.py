"""What `import samewho` offers: a thin face on `pipeline` and `query`."""
