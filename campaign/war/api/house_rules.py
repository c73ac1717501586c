"""The house rules of each game, and those of a campaign's battles."""

from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Role
from campaign.war.access import find_campaign
from campaign.war.house_rules import campaign_set_house_rules, house_rules_on_offer
from campaign.war.models import Campaign
from core.endpoints import validated
from rules.registry import rulesets


class HouseRuleChoiceSerializer(serializers.Serializer[Any]):
    value = serializers.JSONField(help_text="True, false or a word.")
    title = serializers.CharField(source="label")
    help = serializers.CharField()


class HouseRuleSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField(source="label")
    help = serializers.CharField()
    choices = HouseRuleChoiceSerializer(many=True, help_text="The first is the usual one.")


class HouseRulesSerializer(serializers.Serializer[Any]):
    chosen = serializers.DictField(
        help_text="A choice's value by its rule's name. Null leaves the rule to each scenario."
    )
    offered = HouseRuleSerializer(many=True, read_only=True)


class RulesetSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    title = serializers.CharField()
    house_rules = HouseRuleSerializer(many=True)


class RulesetsView(APIView):
    @extend_schema(responses=RulesetSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The games that this site plays, and the optional rules of each."""
        games: Any = [
            {
                "key": key,
                "title": ruleset.title,
                "house_rules": [rule for rule in ruleset.house_rules if rule.choices],
            }
            for key, ruleset in rulesets().items()
        ]
        return Response(RulesetSerializer(games, many=True).data)


class HouseRulesView(APIView):
    @extend_schema(responses=HouseRulesSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The optional rules that the umpire has chosen for battles, and all that there are."""
        return _house_rules(find_campaign(request, slug)[0])

    @extend_schema(request=HouseRulesSerializer, responses=HouseRulesSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        """Change some of them, for every battle that has not yet begun. For the umpire."""
        campaign, _ = find_campaign(request, slug, Role.UMPIRE)
        campaign_set_house_rules(campaign, validated(HouseRulesSerializer, request)["chosen"])
        return _house_rules(campaign)


def _house_rules(campaign: Campaign) -> Response:
    offered = msgspec.to_builtins(list(house_rules_on_offer(campaign).values()))
    return Response(HouseRulesSerializer({"chosen": campaign.house_rules, "offered": offered}).data)
