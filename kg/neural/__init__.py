"""A small transformer that puts words in context and dictionary senses into one vector space."""
