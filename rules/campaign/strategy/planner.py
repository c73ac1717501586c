"""A faction's orders. Each concern in turn, the most pressing first, takes the groups it needs."""

from rules.campaign.strategy import defence, guns, offence
from rules.campaign.strategy.briefing import Briefing
from rules.campaign.strategy.staff import Staff
from rules.campaign.theatre.orders import HOLD, Order

_CONCERNS = (
    defence.stand_down,
    offence.break_deadlock,
    defence.guard_depots,
    defence.rest,
    offence.attack,
    defence.regain_supply,
    defence.withdraw,
    defence.hold_objectives,
    offence.take_ground,
    offence.close_in,
    offence.harass,
    guns.fire_or_follow,
)


def orders_for(briefing: Briefing) -> dict[str, Order]:
    """One for each of its groups, and each of them possible."""
    staff = Staff(briefing)
    for concern in _CONCERNS:
        concern(staff)
    for group in staff.free():
        defence.dig_in(staff, group)
    return {group.key: staff.orders.get(group.key, HOLD) for group in briefing.groups}
