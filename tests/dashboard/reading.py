"""Reading a page without a browser, for tests of what it says and not of how it behaves."""

from bs4 import BeautifulSoup


class Page:
    def __init__(self, client, path):
        self._client = client
        self.html = BeautifulSoup(client.get(path).raise_for_status().text, "html.parser")

    def texts(self, selector):
        return [" ".join(each.get_text().split()) for each in self.html.select(selector)]

    def text(self, selector):
        (only,) = self.texts(selector)
        return only

    def follow(self, name):
        (link,) = (each for each in self.html.select("a") if name in each.get_text())
        return Page(self._client, link["href"])
