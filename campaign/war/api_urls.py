from django.urls import include, path

from campaign.war.api import campaigns, house_rules, umpire

one_campaign = [
    path("", campaigns.CampaignView.as_view(), name="campaign"),
    path("rules/", campaigns.RulesView.as_view(), name="rules"),
    path("rules/changes/", campaigns.RuleChangesView.as_view(), name="rule_changes"),
    path("house-rules/", house_rules.HouseRulesView.as_view(), name="house_rules"),
    path("turns/", campaigns.TurnsView.as_view(), name="turns"),
    path("battles/", campaigns.EngagementsView.as_view(), name="battles"),
    path("battles/<uuid:uuid>/effects/", campaigns.EffectsView.as_view(), name="effects"),
    path("ready-made-forces/", campaigns.ReadyMadeView.as_view(), name="ready_made"),
    path("factions/<slug:key>/muster/", campaigns.MusterView.as_view(), name="muster"),
    path("factions/", umpire.FactionsView.as_view(), name="factions"),
    path("ladder/", umpire.LadderView.as_view(), name="ladder"),
    path("start/", umpire.StartView.as_view(), name="start"),
    path("fight/", umpire.FightView.as_view(), name="fight"),
    path("engage/", umpire.EngageView.as_view(), name="engage"),
    path("rollback/", umpire.RollbackView.as_view(), name="rollback"),
    path("end/", umpire.EndView.as_view(), name="end"),
    path("invitations/", umpire.InvitationsView.as_view(), name="invitations"),
    path("invitations/<uuid:uuid>/", umpire.InvitationView.as_view(), name="invitation"),
    path("jobs/", umpire.JobsView.as_view(), name="jobs"),
    path("jobs/<uuid:uuid>/retry/", umpire.RetryView.as_view(), name="retry"),
]

urlpatterns = [
    path("waiting/", campaigns.WaitingView.as_view(), name="waiting"),
    path("rulesets/", house_rules.RulesetsView.as_view(), name="rulesets"),
    path("campaigns/", campaigns.CampaignsView.as_view(), name="list"),
    path("campaigns/<slug:slug>/", include(one_campaign)),
]
