"""Scrapy's settings, for `kg crawl` and `scrapy crawl` alike."""

BOT_NAME = "sensegraph"
SPIDER_MODULES = [f"{__package__}.{name}" for name in ("dumps", "macmillan", "wikipedia", "wiktionary")]
COMMANDS_MODULE = f"{__package__}.commands"

# Twisted's reactor cannot be started twice in a process; an asyncio loop can.
TWISTED_REACTOR_ENABLED = False
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = dict.fromkeys(("data", "file", "ftp", "s3"))
COOKIES_ENABLED = False
METAREFRESH_ENABLED = False

ROBOTSTXT_OBEY = True
# Wikimedia bans robots by names that also occur inside a full User-Agent.
ROBOTSTXT_USER_AGENT = BOT_NAME
# After decompression and redirects, and before Scrapy's retries, which do not wait.
DOWNLOADER_MIDDLEWARES = {f"{__package__}.politeness.Politeness": 555}
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
RETRY_TIMES = 5
RETRY_GIVE_UP_LOG_LEVEL = "INFO"
REDIRECT_MAX_TIMES = 10
DOWNLOAD_TIMEOUT = 120
DOWNLOAD_MAXSIZE = 64 << 20
DOWNLOAD_WARNSIZE = 0

LOG_LEVEL = "INFO"
FEED_EXPORT_ENCODING = "utf-8"
