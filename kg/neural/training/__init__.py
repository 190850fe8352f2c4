"""Training and export of the encoder. Needs the `train` extra; tagging never imports it."""
