// A transaction for the sake of its bookmark, which names the last write, whoever made it.
RETURN 1
