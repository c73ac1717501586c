"""Who may read and who may write at each route, when it names the owner's things.

These are upper bounds, written from the manual. A page is `label:name`, and an endpoint
`api:label:name`; `*label:name` is both.
"""

from dataclasses import dataclass

from tests.warroom.routes.parts.props import BLUE, MEMBERS, ROLES

USERS = set(ROLES)
ANYONE = USERS | {"visitor"}
SIDES = {"owner", "opponent", "umpire"}
PLAYERS = {"owner", "opponent"}
OWNER, UMPIRE, OPERATOR, NOBODY = {"owner"}, {"umpire"}, {"operator"}, set()


@dataclass(frozen=True)
class Policy:
    readers: set
    writers: set


POLICIES = {}
# A second click finds nothing to delete and goes back to the list. So does a stranger's first.
SHRUGS = {
    "accounts:token_revoke",
    "api:battles:retract",
    "notices:open",
    "notices:read",
    "one_offs:call_off",
    "replay:unshare",
    "api:replay:link",
    "scenarios:delete",
    "scenarios:delete_battlefield",
}


def allow(names, *, read=NOBODY, write=NOBODY):
    for name in names.split():
        for each in (name[1:], f"api:{name[1:]}") if name[0] == "*" else (name,):
            assert each not in POLICIES, f"{each} has two policies"
            POLICIES[each] = Policy(read, write)


# The site and one's own account.
allow("home healthz api:schema api:docs", read=ANYONE)
allow(
    "accounts:sign_in accounts:sign_out accounts:sign_up accounts:invitation",
    read=ANYONE,
    write=ANYONE,
)
allow(
    """accounts:profile accounts:password *accounts:tokens api:accounts:me api:accounts:accept
    api:war:waiting api:war:rulesets""",
    read=USERS,
    write=USERS,
)
allow("accounts:token_revoke api:accounts:token", write=OWNER)
allow(
    """*accounts:leave api:accounts:password *notices:inbox api:notices:read_all *notices:email
    notices:kinds api:notices:address *notices:trial""",
    read=USERS,
    write=USERS,
)
allow("*accounts:invitations", read=USERS, write=USERS)
allow("accounts:invitation_revoke api:accounts:invitation", write=UMPIRE)
allow("notices:open *notices:read", write=OWNER)
allow(
    """*accounts:people *accounts:person accounts:role *accounts:sign_up_policy
    api:accounts:password_link""",
    read=OPERATOR,
    write=OPERATOR,
)
# The link is the key to these.
allow(
    "accounts:password_link notices:confirm notices:unsubscribe *notices:forgotten",
    read=ANYONE,
    write=ANYONE,
)

# Libraries: anyone keeps their own, and nobody else's.
allow(
    """designs:library designs:create designs:compare *designs:odds designs:cards *designs:export
    *designs:template designs:import api:designs:list api:designs:costing api:designs:imports
    *scenarios:list scenarios:yours scenarios:shared scenarios:battlefields scenarios:draw
    scenarios:create api:scenarios:battlefields api:scenarios:check api:scenarios:generate
    *forces:list *forces:template forces:import api:forces:imports
    *one_offs:list one_offs:choose api:battles:list *war:list war:create *setup:create""",
    read=USERS,
    write=USERS,
)
allow(
    """designs:import_preview *designs:detail designs:edit designs:share designs:delete
    api:designs:apply_import api:designs:marks api:designs:copy api:designs:card
    api:designs:kill_chart scenarios:battlefield scenarios:delete_battlefield *scenarios:detail
    scenarios:download *scenarios:fight scenarios:edit scenarios:share scenarios:delete
    api:scenarios:battlefield api:scenarios:battlefield_file api:scenarios:file
    forces:import_preview *forces:force forces:rename forces:delete *forces:copy *forces:method
    *forces:refit forces:add_group *forces:submit *forces:withdraw forces:print *forces:export
    *forces:group forces:add_unit api:forces:apply_import api:forces:groups api:forces:units
    one_offs:create one_offs:muster *one_offs:links one_offs:call_off api:one_offs:choices
    api:one_offs:detail api:one_offs:force
    forecasts:outlook *forecasts:cancel api:forecasts:detail""",
    read=OWNER,
    write=OWNER,
)

# A battle.
allow(
    """*battles:detail *battles:turn battles:progress *battles:log api:battles:account
    api:battles:decisions *replay:watch api:online:kit api:referee:controls""",
    read=MEMBERS,
)
allow(
    """online:play online:plan api:online:plan tableside:play tableside:consent
    *forecasts:battle api:forecasts:attack""",
    read=MEMBERS,
    write=MEMBERS,
)
allow(
    """*battles:fight *battles:retry api:battles:commands api:battles:retract
    tableside:dice tableside:sharing tableside:answer tableside:guest_deed api:tableside:phone
    api:tableside:accept paper:pack *paper:report *paper:start *paper:seen paper:write *paper:draft
    api:paper:call api:paper:preview api:paper:confirm api:paper:dispute
    *referee:way *referee:answer referee:take_back referee:ask_undo referee:hands api:referee:undo
    api:referee:requests api:referee:concede api:referee:computer api:referee:players
    replay:share api:replay:links club_night:propose api:club_night:plans *club_night:agree
    doctrine:battle""",
    read=MEMBERS,
    write=SIDES,
)
allow("*referee:overrule *referee:rulings api:paper:settle", read=MEMBERS, write=UMPIRE)
allow(
    "*referee:orders api:doctrine:battle api:paper:pack",
    read=BLUE,
    write=BLUE,
)
allow("replay:unshare api:replay:link", write=BLUE)
allow("*replay:shared", read=ANYONE)

# A campaign: what every member has, what is one faction's, and what is the umpire's.
allow(
    """*war:campaign war:aftermath atlas:backdrop theatre:turns theatre:pulse api:theatre:map
    api:war:turns api:war:battles api:war:effects api:war:ready_made api:offtable:weather
    *desk:corrections *story:news story:gazette story:charts story:replay api:story:figures
    forces:muster api:forces:submissions api:war:rule_changes""",
    read=MEMBERS,
)
allow("*story:dispatches api:story:read *desk:leave", read=MEMBERS, write=MEMBERS)
allow("*theatre:ready *theatre:leave_battle *war:engage", write=SIDES)
allow(
    """*forces:unit *forces:photo forces:edit_unit forces:duplicate_unit forces:delete_unit
    *forces:roster forces:enlist forces:veterans
    api:forces:duplicate api:forces:elements api:forces:story
    api:forces:notes api:forces:honours api:forces:element
    *logistics:supply *logistics:priorities logistics:purchases *logistics:convoys
    *logistics:free_depot *logistics:ledger logistics:cancel *logistics:convoy *logistics:resupply
    api:logistics:replace *logistics:upkeep logistics:reorganise *logistics:repair
    api:logistics:supply_map api:logistics:by_turn api:logistics:statement api:logistics:designs
    api:logistics:buy api:logistics:purchase api:logistics:regroup api:logistics:newcomers
    api:logistics:choices
    *war:muster *history:rolls api:history:history *forecasts:doctrine story:report forecasts:attack
    *theatre:group *theatre:order theatre:cancel api:theatre:cost api:theatre:standing_order
    api:theatre:split api:theatre:merge api:theatre:transfer api:offtable:missions""",
    read=BLUE,
    write=BLUE,
)
allow(
    "logistics:correct api:logistics:stores offtable:cancel api:offtable:reinforcement",
    read=BLUE,
    write=UMPIRE,
)
allow(
    """*war:rules *war:house_rules api:forces:limits *offtable:reinforcements offtable:events
    api:offtable:event_table api:offtable:ready_units api:setup:atlas api:setup:picture
    api:setup:schedule""",
    read=MEMBERS,
    write=UMPIRE,
)
allow(
    """*war:ladder *war:start desk:turn *war:fight *war:end *war:invitations war:invite war:revoke
    *war:retry api:war:factions api:war:rollback api:war:invitation api:war:jobs
    forces:rule setup:approve api:forces:approve api:forces:return
    setup:factions setup:remove_faction setup:map setup:victory setup:schedule setup:invite
    api:setup:faction desk:remedy *desk:preview desk:rollback desk:correct desk:faction
    *desk:open_secrets *desk:unit *desk:roll *desk:settle *desk:amend *desk:open_battle
    *desk:players *desk:replace desk:departure api:desk:desk api:desk:control api:desk:place
    *desk:latecomer api:desk:loose_ends *strategy:play_out *bulletins:webhook *bulletins:trial
    bulletins:remove api:desk:units api:desk:rolls""",
    read=UMPIRE,
    write=UMPIRE,
)

# A private league. Its secretary is the umpire, and the fixture is the owner's and the opponent's.
allow("leagues:create *standings:calendar *past_seasons:sample", read=USERS, write=USERS)
allow("leagues:list standings:feed", read=ANYONE)
allow("api:leagues:list", read=ANYONE, write=USERS)
allow(
    """leagues:league *leagues:record leagues:season leagues:division leagues:print leagues:round
    *leagues:fixture *leagues:photo api:games:campaigns
    *standings:table *standings:cross_table *standings:bracket *standings:results
    *standings:honours *standings:ratings *standings:player *standings:table_file
    *standings:fixtures_file *standings:results_file *standings:ratings_file""",
    read=MEMBERS,
)
allow(
    """api:leagues:league api:leagues:season api:leagues:division api:leagues:round
    api:leagues:rounds leagues:players *games:pacts""",
    read=MEMBERS,
    write=UMPIRE,
)
allow(
    """leagues:arrange leagues:join leagues:hand_in api:leagues:entries api:leagues:fixtures
    api:leagues:lists""",
    read=MEMBERS,
    write=MEMBERS,
)
allow(
    """leagues:report api:leagues:results *leagues:date *leagues:confirm *leagues:dispute
    *leagues:withdraw *leagues:call_off games:open api:games:battle""",
    read=MEMBERS,
    write=SIDES,
)
allow("*leagues:force_list", read=BLUE)
allow("*leagues:entry api:leagues:drop *leagues:challenge", read=BLUE, write=BLUE)
allow("*games:force", read=MEMBERS)
allow("*games:enlist *games:change", read=BLUE, write=OWNER)
allow(
    """leagues:present_desk *leagues:desk leagues:settings leagues:new_season api:leagues:seasons
    leagues:remove_secretary api:leagues:secretaries api:leagues:secretary leagues:edit_season
    *leagues:close *leagues:reopen leagues:follow api:leagues:next leagues:new_division
    api:leagues:divisions leagues:edit_division leagues:delete_division leagues:paste
    *leagues:sign_up *leagues:seeding leagues:plan leagues:draw leagues:playoff leagues:reinstate
    leagues:account api:leagues:claim leagues:edit_round *leagues:draft api:leagues:swap
    api:leagues:publish leagues:rule api:leagues:ruling *leagues:take_back *games:call_off
    *games:pact *past_seasons:upload *past_seasons:preview *past_seasons:apply past_seasons:undo""",
    read=UMPIRE,
    write=UMPIRE,
)

# Archives, and the operator's pages.
allow("*archives:import api:archives:transfers", read=USERS, write=USERS)
allow(
    """*archives:campaign *archives:campaign_seats *archives:league *archives:league_seats
    *archives:transfer *archives:download""",
    read=UMPIRE,
    write=UMPIRE,
)
allow(
    "*operations:status *operations:retry *operations:retry_all api:operations:failed",
    read=OPERATOR,
    write=OPERATOR,
)
