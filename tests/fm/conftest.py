from support.browser import browser, visit

__all__ = ["browser", "visit"]
