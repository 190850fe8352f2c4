"""What Wiktionary and Wikipedia share: MediaWiki's markup, pages and dumps."""
