"""The Inbox object: one database and one alarm, shared by the parts that serve its Protocols."""

from datspace_contract.backup.api import TablesApi
from datspace_contract.inbox.api import MessagesApi, RulesApi
from datspace_contract.inbox.conversations import ConversationsApi
from datspace_contract.owner.api import AssistantsApi, FormsApi, SessionsApi, TrailApi
from datspace_contract.witness.api import WitnessApi
from datspace_objects.inbox.assistants import Assistants
from datspace_objects.inbox.conversations import Conversations
from datspace_objects.inbox.forms import Forms
from datspace_objects.inbox.messages import Messages
from datspace_objects.inbox.outbox import Outbox
from datspace_objects.inbox.quota import Quota
from datspace_objects.inbox.rules import Rules
from datspace_objects.inbox.sessions import Sessions
from datspace_objects.inbox.tables import MIGRATIONS
from datspace_objects.inbox.trail import Trail
from datspace_objects.inbox.witness import Witness
from datspace_objects.ports import Ports
from datspace_objects.storage.exported import ExportedTables

APIS = (
    *(MessagesApi, ConversationsApi, RulesApi),
    *(SessionsApi, AssistantsApi, FormsApi, TrailApi, WitnessApi, TablesApi),
)
_EXPORT_PAGE = 100


class Inbox:
    def __init__(self, ports: Ports) -> None:
        sql, clock = ports.sql, ports.clock
        sql.atomically(lambda: MIGRATIONS.apply(sql.rows))
        self._sql, self._alarm = sql, ports.alarm
        self._quota = quota = Quota(sql, clock)
        self._outbox = outbox = Outbox(sql, clock, ports.mailer, ports.settings)
        rules = Rules(sql, clock)
        conversations = Conversations(sql, clock, outbox, rules, self._set_alarm)
        self.parts = {
            MessagesApi: Messages(sql, quota, rules, outbox, conversations, self._set_alarm),
            ConversationsApi: conversations,
            RulesApi: rules,
            SessionsApi: Sessions(sql, clock),
            AssistantsApi: Assistants(sql, clock),
            FormsApi: Forms(sql, clock),
            TrailApi: Trail(sql, clock),
            WitnessApi: Witness(sql, clock),
            TablesApi: ExportedTables(sql, clock, MIGRATIONS, _EXPORT_PAGE, self._fill_last_at),
        }
        self._set_alarm()

    async def on_alarm(self) -> None:
        self._quota.prune()
        await self._outbox.send_due()
        self._set_alarm()

    def _set_alarm(self) -> None:
        if times := [at for at in (self._outbox.next_due(), self._quota.next_due()) if at]:
            self._alarm.set(min(times))

    def _fill_last_at(self) -> None:
        """An older export has none. Naming the state lets the query use the index."""
        self._sql.run(
            "UPDATE messages SET last_at = at "
            "WHERE conversation_id IS NULL AND state = 'unread' AND last_at IS NULL"
        )
