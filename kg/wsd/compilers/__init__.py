"""What each scorer needs, worked out from the material at build time and kept as arrays."""
