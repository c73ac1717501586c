"""The heading under which a page puts each order."""

from rules.dirtside import orders as o
from rules.engine.decisions import OfferKind

_ORDERS: dict[OfferKind, tuple[type[o.Order], ...]] = {
    OfferKind.PLACE: (
        o.PlaceObjective,
        o.Deploy,
        o.HoldBack,
        o.KeepAloft,
        o.PlaceDummy,
        o.PlaceMines,
        o.PlotFire,
    ),
    OfferKind.ACTIVATE: (o.Activate, o.ChooseFirst),
    OfferKind.MOVE: (o.Move,),
    OfferKind.FIRE: (o.Fire, o.FireHE, o.Intercept),
    OfferKind.ASSAULT: (o.Assault, o.Fight, o.FallBack, o.FollowThrough),
    OfferKind.ARTILLERY: (o.CallFire, o.CancelFire, o.CounterBattery, o.Relocate, o.Reload),
    OfferKind.AIR: (o.Fly, o.FlyPass, o.Land, o.Drop, o.UnloadDropship),
    OfferKind.STANCE: (o.ChangeMode, o.TakePosture, o.PopUp, o.SwitchSensors, o.MakeSmoke),
    OfferKind.TRANSPORT: (o.Load, o.Unload),
    OfferKind.ENGINEERING: (
        *(o.LayMines, o.ClearMines, o.FireAtTerrain, o.FightFire),
        *(o.WorkBridge, o.Demolish, o.Repair, o.DigIn, o.LayLine),
    ),
    OfferKind.ORGANISE: (o.Rally, o.Split, o.Regroup),
    OfferKind.OTHER: (o.Resolve,),
    OfferKind.END: (o.Ready, o.Pass, o.StopForTurn, o.DeclareEnd, o.HoldFire, o.End),
}
KIND_OF = {order: kind for kind, orders in _ORDERS.items() for order in orders}
