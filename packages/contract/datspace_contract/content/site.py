"""One owner's network: its name, its bands, and the host that each band lives on."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from datspace_contract.content.section import MAX_SECTIONS, Section
from datspace_contract.core.model import Domain, Email, Model, OneLine, Slug, Text, Url
from datspace_contract.hosting.hosts import BANDS as BANDS
from datspace_contract.hosting.hosts import Band as Band
from datspace_contract.hosting.hosts import Hosts
from datspace_contract.verifier.witness import WitnessKey
from datspace_contract.witness.models import MAX_WITNESSED, MAX_WITNESSES, LogKey, Witness

CATALOGUE_PATTERN = r"^[A-Z]{1,5}$"
COLOUR_PATTERN = r"^#(?:[0-9a-fA-F]{3}){1,2}$"
LANGUAGE_PATTERN = r"^[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*$"
LOCAL_PATH_PATTERN = r"^/(?:[^/\\\s]\S*)?$"


class Link(Model):
    label: Text
    url: Url


class MenuItem(Model):
    label: Annotated[Text, OneLine]
    url: Annotated[str, Field(pattern=LOCAL_PATH_PATTERN)] | Url

    @property
    def is_local(self) -> bool:
        return self.url.startswith("/")


Colour = Annotated[str, Field(pattern=COLOUR_PATTERN)]


def _findable(spelling: str) -> str:
    if not any(map(str.isalnum, spelling)):
        raise ValueError("must have a letter or a digit")
    return spelling


Spelling = Annotated[str, Field(max_length=60), AfterValidator(_findable)]


def _site_token(token: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{32}", token):
        raise ValueError("must be the token alone: the 32 letters and digits in the JS snippet")
    return token


class Colours(Model):
    ink: Colour = "#fff"
    paper: Colour = "#000"
    # In place of each work's own hue.
    accent: Colour | None = None


Count = Annotated[int, Field(ge=1, le=10_000)]


class InboxLimits(Model):
    per_sender: Count = Field(
        default=3, description="Messages in 24 hours with one reply_to, from one address or token."
    )
    per_address: Count = Field(
        default=10, description="Messages in 24 hours from one IPv4 address or IPv6 /64."
    )
    per_range: Count = Field(default=20, description="Messages in 24 hours from one IPv6 /48.")
    per_token: Count = Field(default=10, description="Messages in 24 hours with one token.")
    mailed_per_day: Annotated[int, Field(ge=0, le=10_000)] = Field(
        default=30, description="Messages in a UTC day before the rest wait for one digest."
    )
    per_day: Count = Field(
        default=1000, description="Messages in a UTC day before the rest are refused."
    )


class ReviewSettings(Model):
    on_deploy: bool = Field(
        default=False, description="A deploy queues a review of each entry that has changed."
    )
    show_scores: bool = Field(
        default=False, description="An entry's page shows its latest scores, as a model's."
    )


class Site(Model):
    """`content/site.toml`. Every band is at `/<band>` on any host, and at `/` on its own."""

    name: Annotated[Text, OneLine] = Field(description="The site's name.")
    description: Annotated[Text, OneLine] = Field(description="The site in one line.")
    language: Annotated[str, Field(pattern=LANGUAGE_PATTERN)] = Field(
        default="en", description="The language of the content, such as pt or en-GB."
    )
    home: Literal["tuner", "index", "profile"] = Field(
        default="tuner", description="The page at /: profile, index or tuner."
    )
    menu: list[MenuItem] | None = Field(
        default=None, description="The header's links, each a label and a url."
    )
    sections: Annotated[dict[str, Section], Field(max_length=MAX_SECTIONS)] = Field(
        default={}, description="Your own folders of entries, each with its title and public keys."
    )
    feed_seed: Text | None = Field(
        default=None, description="What the feed's ids are made from. Without it, the CV's name."
    )
    colours: Colours = Field(default=Colours(), description="ink, paper and accent, in hex.")
    markdown: Literal["commonmark", "python"] = Field(
        default="commonmark", description="The dialect that the content is written in."
    )
    picture_hosts: list[Domain] = Field(
        default=[], description="Other hosts that pages may load pictures from."
    )
    analytics: Annotated[str, AfterValidator(_site_token)] | None = Field(
        default=None, description="A token of Cloudflare's Web Analytics, to count readers."
    )
    publish: list[Literal["address", "postalCode", "phone"]] = Field(
        default=[], description="The CV's private fields to publish all the same."
    )
    cv_paper: Literal["a4", "letter"] | None = Field(
        default=None, description="The paper of /cv.pdf. Unset, it follows the CV's country."
    )
    aliases: dict[Spelling, list[Spelling]] = Field(
        default={}, description='Other spellings for search, such as Kubernetes = ["k8s"].'
    )
    bands: list[Band] = Field(default=list(BANDS), description="The bands to build; io is needed.")
    domains: dict[Band, Domain] = Field(
        default={}, description="A domain for some bands, io among them."
    )
    mail_sender: Email | None = Field(
        default=None, description="The address that messages are mailed from."
    )
    inbox: InboxLimits = Field(default=InboxLimits(), description="The limits on messages.")
    unanswered: bool = Field(
        default=False, description="Count the search words and skills that find nothing."
    )
    reviews: ReviewSettings = Field(
        default=ReviewSettings(), description="on_deploy and show_scores, for a model's reviews."
    )
    keep_backups: Annotated[int, Field(ge=0, le=365)] = Field(
        default=7, description="For how many days a backup stays in R2. 0 turns them off."
    )
    witnesses: Annotated[list[Witness], Field(max_length=MAX_WITNESSES)] = Field(
        default=[], description="Who cosigns this ledger: each a key and a url."
    )
    witnessed: Annotated[list[LogKey], Field(max_length=MAX_WITNESSED)] = Field(
        default=[], description="The keys of the logs that this network is a witness for."
    )
    source: Url | None = Field(
        default=None, description="Your repository. The dev band and the console link to it."
    )
    catalogue: Annotated[str, Field(pattern=CATALOGUE_PATTERN)] = Field(
        default="CAT", description="The prefix of the music band's numbers."
    )
    studies: Slug | None = Field(
        default=None, description="The work whose page shows the three 1-bit studies."
    )
    studio: Link | None = Field(
        default=None, description="The label and url of an instrument that the studio points to."
    )

    @model_validator(mode="after")
    def _check_bands(self) -> Self:
        if "io" not in self.bands:
            raise ValueError("bands must include io, the tuner")
        if len(set(self.bands)) < len(self.bands):
            raise ValueError("bands names a band twice")
        if unused := sorted(set(self.domains) - set(self.bands)):
            raise ValueError(f"domains has {unused[0]}, which is not in bands")
        if len(set(self.domains.values())) < len(self.domains):
            raise ValueError("two bands share a domain; name it once, for the band at its root")
        if self.domains and "io" not in self.domains:
            raise ValueError("domains must include io, the tuner")
        return self

    @model_validator(mode="after")
    def _check_witnesses(self) -> Self:
        if len({WitnessKey.parse(w.key).public_key for w in self.witnesses}) < len(self.witnesses):
            raise ValueError("witnesses has one key twice")
        if len({key.partition("+")[0] for key in self.witnessed}) < len(self.witnessed):
            raise ValueError("witnessed has two keys for one log; keep the newer")
        return self

    @property
    def hosts(self) -> Hosts:
        return Hosts(self.bands, self.domains)

    @property
    def agents_domain(self) -> str | None:
        """Where agents connect, and where the bands that have no domain are served."""
        return self.hosts.agents_domain

    def agents_origin(self, without_domain: str) -> str:
        return f"https://{self.agents_domain}" if self.domains else without_domain

    @property
    def ledger_origin(self) -> str:
        """The name that checkpoints are signed under."""
        return f"{self.agents_domain or '-'.join(self.name.replace('+', ' ').split())}/ledger"

    def label(self, band: Band) -> str:
        """What a band is called in text: its domain, or `.fm` when it has none."""
        return self.domains.get(band, f".{band}")

    def band_url(self, band: Band, origin: str = "") -> str:
        if band == "io" and self.home != "tuner" and self.domains:
            return f"https://{self.domains[band]}/io"
        return self.hosts.band_url(band, origin)
