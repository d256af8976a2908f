"""Scripts that rebuild the weights and tables that ship. Run each as `python -m recipes.NAME` from the repository."""
