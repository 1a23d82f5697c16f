"""From a corpus of any size to parsed shards and spaces on disk."""
