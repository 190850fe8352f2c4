"""Commands that refit the models that ship in the package."""
