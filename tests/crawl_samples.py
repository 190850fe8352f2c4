"""Invented pages in the layouts of the crawled sites."""

from xml.sax.saxutils import escape, quoteattr

from loopback_site import Reply

CONTACT = "operator@example.org"


def wiktionary_page(*definitions, pos="Noun"):
    return f"==English==\n==={pos}===\n" + "".join(f"# {definition}\n" for definition in definitions)


def dump(pages, revision=1):
    parts = []
    for title, text in pages.items():
        target = text.partition("[[")[2].partition("]]")[0].partition("#")[0]
        redirect = f"<redirect title={quoteattr(target)}/>" if text.startswith("#REDIRECT") else ""
        parts.append(
            f"<page><title>{escape(title)}</title><ns>{int(title.startswith('Talk:'))}</ns>{redirect}"
            f"<revision><id>{revision}</id><text>{escape(text)}</text></revision></page>"
        )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{"".join(parts)}</mediawiki>'


WIKIPEDIA = {
    "Crane": "'''Crane''' may refer to:\n* [[Crane (bird)]], a [[Marsh]] bird\n* [[Tower hoist]], a machine\n"
    "* [[Crane (unwritten)]]\n==See also==\n* [[Marsh]]\n{{disambiguation}}",
    "Crane (bird)": "{{Infobox\n|name=Crane\n}}\n"
    "A '''crane''' is a tall wading bird. It dances.\n==Food==\nFrogs.",
    "Hoist": "A '''hoist''' is a machine that lifts loads.",
    "Tower hoist": "#REDIRECT [[Hoist]]",
    "Marsh": "A '''marsh''' is a wetland with reeds.",
    "Marsh (disambiguation)": "A '''[[marsh]]''' is a wetland.\n* [[Marsh (town)]]",
    "Marsh (town)": "'''Marsh''' is a town on a river.",
    "Reed": "'''Reed''' may refer to:\n* Ann Reed\n{{surname}}",
    "Fen": "#REDIRECT [[Marsh]]",
    "Reed bed": "#REDIRECT [[Marsh#Plants]]",
}


def macmillan_page(name, pos, *definitions):
    """In the layout of 2018."""
    senses = "".join(
        f'<li><div class="SENSE"><div class="SENSE-BODY">'
        f'<span class="DEFINITION">{text}</span></div></div></li>'
        for text in definitions
    )
    return (
        f'<link rel="canonical" href="https://www.macmillandictionary.com/dictionary/british/{name}">'
        f'<h1><span class="BASE">{name.partition("_")[0].replace("-", " ")}</span></h1>'
        f'<div id="headbar"><span class="PART-OF-SPEECH">{pos}</span></div>'
        f'<div id="entryContent"><div class="HOMOGRAPH"><ol class="senses">{senses}</ol></div></div>'
    )


NOT_FOUND = (
    '<div id="search-results"><h1>Sorry, no search result for zzz</h1></div><div id="didyoumean"></div>'
)


class Archive:
    """The Wayback Machine: `captures` maps a page's name and a timestamp to its HTML."""

    PREFIX = "https://www.macmillandictionary.com/dictionary/british/"
    ROWS = 3

    def __init__(self, captures):
        self.captures, self.robots = captures, ""

    def __call__(self, visit):
        if visit.path == "/robots.txt":
            return Reply(self.robots)
        if visit.path == "/cdx/search/cdx":
            return self._index(visit.query)
        timestamp, _, url = visit.path.removeprefix("/web/").partition("id_/")
        page = self.captures.get((url.removeprefix(self.PREFIX), timestamp))
        return Reply(page) if page else Reply(status=404)

    def _index(self, query):
        rows = [
            f"com,macmillandictionary)/dictionary/british/{name} {timestamp} "
            f"{self.PREFIX}{name} text/html 200 X 9\n"
            for name, timestamp in sorted(self.captures)
            if query["url"] in self.PREFIX + name and timestamp <= query["to"]
        ]
        start = int(query.get("resumeKey", "row%2C0").removeprefix("row%2C"))
        end = start + self.ROWS
        return Reply("".join(rows[start:end]) + (f"\nrow%2C{end}\n" if end <= len(rows) else ""))
