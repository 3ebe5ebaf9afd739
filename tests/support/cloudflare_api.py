"""A stand-in for Cloudflare's API and sign-in, as far as wrangler and a deploy use them."""

import json
from base64 import b64decode, urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from urllib.parse import parse_qsl, urlencode
from uuid import uuid4

ACCOUNT = "/accounts/made-up"
CREDENTIALS = {"CLOUDFLARE_API_TOKEN": "made-up", "CLOUDFLARE_ACCOUNT_ID": "made-up"}
CLAIM_LINK = "https://dash.example/claim-preview?claimToken=only-for-the-owner"
_CREATED = "2026-11-01T12:00:00Z"
_JWT = "e30.e30.made-up"


def _result(result):
    return {"success": True, "errors": [], "messages": [], "result": result}


def _error(status, code, message):
    return status, {"success": False, "errors": [{"code": code, "message": message}]}, {}


def _parts(asked):
    head = f"content-type: {asked.headers['content-type']}\n\n".encode()
    parts = message_from_bytes(head + asked.body).get_payload()
    return {part.get_param("name", header="content-disposition"): part for part in parts}


class Platform:
    """An `answer` for `stub`: OAuth, temporary accounts, and each account's own API."""

    def __init__(self):
        # The accounts by id, and the ids that a sign-in reaches.
        self.accounts, self.own = {"made-up": CloudflareApi()}, ["made-up"]
        self.sign_ins, self.minutes = 0, 60
        # The ids that each token reaches.
        self.tokens = {"made-up": self.own, _JWT: self.accounts}

    def __call__(self, asked):
        if asked.path == "/oauth2/auth":
            back = urlencode({"code": "granted", "state": asked.query["state"]})
            return 302, "", {"location": f"{asked.query['redirect_uri']}?{back}"}
        if asked.path == "/oauth2/token":
            self.sign_ins += dict(parse_qsl(asked.body.decode())).get("code") == "granted"
            self.tokens[token := f"oauth-{uuid4()}"] = self.own
            return {"access_token": token, "expires_in": 3600, "refresh_token": "r", "scope": "a"}
        if asked.path == "/provisioning/previews/challenge":
            seed = urlsafe_b64encode(bytes(32)).decode().rstrip("=")
            return _result({"challengeToken": "made-up", "seed": seed, "k": 1, "g": 1})
        if asked.path == "/provisioning/previews":
            return _result(self._temporary_account())
        reached = self.tokens.get(asked.headers.get("authorization", "").removeprefix("Bearer "))
        if reached is not None and asked.path == "/accounts":
            return _result([{"id": id, "name": f"The {id} account"} for id in reached])
        if asked.path.startswith("/accounts/") and (id := asked.path.split("/")[2]) in (
            reached or ()
        ):
            return self.accounts[id](asked)
        return _error(403, 10000, "Authentication error")

    def claim(self, id):
        self.own.append(id)
        self.accounts[id].is_temporary = False
        del self.tokens[f"token-of-{id}"]

    def variables(self, url):
        """What points wrangler here, for all that it would ask of Cloudflare."""
        paths = {"AUTH": "auth", "TOKEN": "token", "REVOKE": "revoke"}
        return {f"WRANGLER_{name}_URL": f"{url}/oauth2/{path}" for name, path in paths.items()} | {
            "CLOUDFLARE_API_BASE_URL": url,
            "WRANGLER_AUTH_DOMAIN": url.removeprefix("http://"),
        }

    def _temporary_account(self):
        id = f"temporary-{len(self.accounts)}"
        account = self.accounts[id] = CloudflareApi()
        account.subdomain, account.is_temporary, account.has_r2 = id, True, False
        self.tokens[token := f"token-of-{id}"] = [id]
        end = {"expiresAt": (datetime.now(UTC) + timedelta(minutes=self.minutes)).isoformat()}
        return {
            "account": {"id": id, "name": "Brief", "apiToken": token, **end},
            "claim": {"url": CLAIM_LINK, **end},
        }


class CloudflareApi:
    """An `answer` for `stub`: one account, which starts with no Worker, store or domain."""

    def __init__(self):
        # By Worker: the parts of its last upload, and its deployments, newest first.
        self.scripts, self.deployments = {}, {}
        # The Worker that holds each domain, and the names that have DNS records of their own.
        self.domains, self.dns_records = {}, set()
        self.subdomain, self.has_r2, self.is_temporary = "someone", True, False
        # The status for each product that the token may not use: "workers", "d1" or "r2".
        self.denied = {}
        # By Worker: its bindings by name, and its assets' hashes by path. Then each hash's bytes.
        self.bound, self.manifests, self.files = {}, {}, {}
        self.on_upload = lambda name: None

    def __call__(self, asked):
        path = "/" + asked.path.split("/", 3)[-1]
        if refusal := self._refusal(path, asked):
            return refusal
        if path.startswith("/workers/scripts/"):
            name, _, rest = path.removeprefix("/workers/scripts/").partition("/")
            result = self._about_script(name, rest, asked)
        else:
            result = self._about_account(path, asked)
        if result is not None:
            return _result(result)
        return _error(404, {"d1": 7404, "r2": 10006}.get(path.split("/")[1], 10007), "Absent")

    def go_live(self, name, versions=None):
        """Gives the id of the first version."""
        versions = versions or [{"version_id": str(uuid4()), "percentage": 100}]
        deployment = {"id": str(uuid4()), "created_on": _CREATED, "versions": versions}
        self.deployments.setdefault(name, []).insert(0, deployment)
        return self.live(name)

    def live(self, name):
        return self.deployments[name][0]["versions"][0]["version_id"]

    def bindings(self, name):
        """As its last upload sent them."""
        if name not in self.scripts:
            return {}
        metadata = json.loads(self.scripts[name]["metadata"].get_payload())
        return {binding["name"]: binding for binding in metadata["bindings"]}

    def asset(self, name, path):
        return self.files[self.manifests[name][path]["hash"]]

    def _refusal(self, path, asked):
        product = path.split("/")[1]
        if product in self.denied:
            return _error(self.denied[product], 10000, "Authentication error")
        if product == "r2" and not self.has_r2:
            return _error(403, 10042, "Please enable R2 through the Cloudflare Dashboard.")
        if path == "/workers/subdomain" and b'"taken"' in asked.body:
            return _error(409, 10031, "Subdomain is unavailable")
        if self.is_temporary and path.endswith("/assets-upload-session"):
            sizes = [file["size"] for file in json.loads(asked.body)["manifest"].values()]
            if len(sizes) > 1000 or max(sizes, default=0) > 5 * 2**20:
                return _error(400, 10304, "Past a temporary account's limits")
        if asked.method == "PUT" and path.count("/") == 3 and "/scripts/" in path:
            metadata = json.loads(_parts(asked)["metadata"].get_payload())
            types = {binding["type"] for binding in metadata["bindings"]}
            if not self.subdomain:
                return _error(403, 10063, "You need a workers.dev subdomain")
            if "r2_bucket" in types and not self.has_r2:
                return _error(403, 10042, "Please enable R2 through the Cloudflare Dashboard.")
            if self.is_temporary and types & {"ai", "send_email"}:
                return _error(403, 10000, "Not for a temporary account")
        return None

    def _about_account(self, path, asked):
        method = asked.method
        if path == "/workers/subdomain":
            if method == "PUT":
                self.subdomain = json.loads(asked.body)["subdomain"]
            return self.subdomain and {"subdomain": self.subdomain}
        if path == "/workers/assets/upload":
            self.files |= {hash: b64decode(p.get_payload()) for hash, p in _parts(asked).items()}
            return {"jwt": _JWT}
        if path.startswith("/workers/domains/records/"):
            hostname = path.rpartition("/")[2]
            return {"hostname": hostname, "service": self.domains[hostname]}
        if path.startswith("/workers/workers/") and (name := path.split("/")[3]) in self.scripts:
            url = f"https://{name}.{self.subdomain}.workers.dev"
            return {"subdomain": {"enabled": True, "url": url}}
        return {
            ("GET", "/d1/database"): [],
            ("POST", "/d1/database"): {"uuid": "new-database"},
            ("GET", "/d1/database/new-database"): {
                "uuid": "new-database",
                "name": "example-receipts",
            },
            ("GET", "/r2/buckets"): {"buckets": []},
        }.get((method, path), None if method == "GET" else {"enabled": True})

    def _about_script(self, name, rest, asked):
        if (asked.method, rest) == ("PUT", ""):
            self.scripts[name], before = _parts(asked), self.bound.get(name, {})
            self.bound[name] = {n: b for n, b in before.items() if b["type"] == "secret_text"} | {
                n: before[n] if b["type"] == "inherit" else b
                for n, b in self.bindings(name).items()
            }
            self.on_upload(name)
            return {"deployment_id": self.go_live(name)}
        if rest == "assets-upload-session":
            manifest = json.loads(asked.body)["manifest"]
            self.manifests[name] = manifest or self.manifests.get(name)
            # The large files would only slow the tests.
            new = {file["hash"] for file in manifest.values() if file["size"] < 10**5} - {
                *self.files
            }
            return {"jwt": _JWT, "buckets": [sorted(new)] if new else []}
        if name not in self.deployments:
            return None
        bound = self.bound.get(name, {})
        if rest == "secrets":
            return [
                {"name": n, "type": b["type"]} for n, b in bound.items() if "secret" in b["type"]
            ]
        if rest == "secrets-bulk":
            for secret, binding in json.loads(asked.body)["secrets"].items():
                bound[secret] = binding
            self.on_upload(name)
        if rest == "settings":
            # wrangler uploads a database as `database_id`, and reads it back as `id`.
            return {"bindings": [b | {"id": b.get("database_id")} for b in bound.values()]}
        if rest == "deployments":
            if asked.method == "POST":
                self.go_live(name, json.loads(asked.body)["versions"])
            return {"deployments": self.deployments[name]}
        if rest.startswith("versions/"):
            return {"id": rest.partition("/")[2], "metadata": {"created_on": _CREATED}}
        if rest == "domains/changeset":
            return self._changeset(name, [origin["hostname"] for origin in json.loads(asked.body)])
        if rest == "domains/records":
            for origin in json.loads(asked.body)["origins"]:
                self.dns_records.discard(origin["hostname"])
                self.domains[origin["hostname"]] = name
        return {"enabled": True}

    def _changeset(self, name, wanted):
        def listed(hostnames):
            return [
                {"id": host, "hostname": host, "modified": self.domains.get(host) != name}
                for host in hostnames
            ]

        return {
            "added": listed(host for host in wanted if host not in self.domains),
            "updated": listed(host for host in wanted if host in self.domains),
            "conflicting": listed(host for host in wanted if host in self.dns_records),
            "removed": listed(
                h for h, by in self.domains.items() if by == name and h not in wanted
            ),
        }
