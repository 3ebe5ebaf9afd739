"""Visits and Unanswered. The Worker imports this when it is first used."""

from datspace_ai.features.insights import unanswered, visits
from datspace_contract.registry.extension import joined

extension = joined(visits.extension, unanswered.extension)
