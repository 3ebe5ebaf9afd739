"""A CV with every section."""

from copy import deepcopy

PRIVATE = {"phone": "+44 20 7946 0321", "address": "7 Quince Yard", "postalCode": "ZE9 4QX"}
WHOLE = {
    "basics": {
        "name": "Zoë Example",
        "label": "Weaver",
        "email": "zoe@example.com",
        "phone": PRIVATE["phone"],
        "url": "https://zoe.example.com",
        "summary": "Weaves sailcloth.",
        "location": {"address": PRIVATE["address"], "postalCode": PRIVATE["postalCode"]}
        | {"city": "Lerwick", "countryCode": "GB"},
        "profiles": [{"network": "Forge", "username": "zoe", "url": "https://git.example.com/zoe"}],
    },
    "work": [
        {"name": "Mill", "position": "Foreman", "startDate": "2020-03", "highlights": ["Led six"]}
        | {"url": "https://mill.example.com", "location": "Unst", "description": "Tweeds"}
    ],
    "projects": [{"name": "Jacquard", "description": "Cards.", "roles": ["Author"]}],
    "volunteer": [{"organization": "Lifeboat", "position": "Crew", "startDate": "2019"}],
    "education": [{"institution": "Loom College", "area": "Textiles", "score": "3.9"}],
    "awards": [{"title": "Golden Shuttle", "awarder": "The Guild", "date": "2021"}],
    "certificates": [{"name": "First aid", "issuer": "Clinic"}],
    "publications": [{"name": "On twill", "publisher": "Warp Press"}],
    "skills": [{"name": "Dyeing", "level": "Expert", "keywords": ["indigo"]}],
    "languages": [{"language": "Norn", "fluency": "Halting"}],
    "interests": [{"name": "Birds", "keywords": ["puffins"]}],
    "references": [{"name": "Sam Example", "reference": "Never late."}],
    "availability": {"openTo": ["contract"], "daysPerWeek": 3, "rate": "EUR 850 per day"}
    | {"from": "2027-02-01", "remote": False},
}


def changed(section, *gone, **fields):
    resume = deepcopy(WHOLE)
    record = resume[section][0] if isinstance(resume[section], list) else resume[section]
    for key in gone:
        del record[key]
    record.update(fields)
    return resume
