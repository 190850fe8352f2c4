"""The Scrapy project. Spiders fetch pages and hand them to the parsers in `kg.sources`.

It is imported as `kg.spiders`, in a checkout too, so its modules import each other relatively.
"""
