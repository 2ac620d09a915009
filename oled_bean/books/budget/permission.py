"""The cap's refusals, and the one-use approvals that lift them."""

from typing import TYPE_CHECKING

from oled_bean.books.gate import operations as gate
from oled_bean.books.session import Books, command_line
from oled_bean.config import Config
from oled_bean.errors import InputRequired, Invalid

if TYPE_CHECKING:
    from oled_bean.store.change import Change


class BudgetExceeded(Invalid):
    """The cap refuses this spending. Nothing was written."""


class ApprovalNeeded(InputRequired):
    """A person must approve first. The decision is queued, and its id is `details["decision"]`."""


def require(change: Change, config: Config, question: str) -> None:
    """Spend the question's approval, or refuse the change and queue the question."""
    judging = gate.judge(change.index, config)
    decision, status, _ = judging.asking(question, once=True)
    details = {"decision": decision.id, "question": question}
    if status == "denied":
        raise Invalid(f"a person denied {decision.id}: {question}", "nothing was written, and a denial stands", details)
    if status == "pending":
        queue(change, config, question)
        steps = [] if judging.pins.publicKey else [command_line(config, "gate", "init")]
        steps.append(command_line(config, "gate", "answer", decision.id, "yes"))
        hint = f"a person runs `{'` and `'.join(steps)}`; then try again"
        hint = "run it for real to queue the decision" if change.dry_run else hint
        raise ApprovalNeeded(f"this needs a person's approval, so nothing was written: {question}", hint, details)
    if not change.dry_run:
        gate.spend(config, decision)
        change.sequels.append(lambda store: gate.record_use(store, decision))


def queue(change: Change, config: Config, question: str) -> None:
    """Once the change is over, whether it landed or not."""
    if not change.dry_run:
        change.sequels.append(lambda store: gate.queue(Books(config, store), question))
