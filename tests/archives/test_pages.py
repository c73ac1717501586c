from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from archives.models import Transfer
from campaign.desk.models import Correction
from campaign.war.members import campaign_join
from campaign.war.models import Campaign
from campaign.war.services import campaign_end
from jobs.models import Job
from tests.support.archives import edited, exported
from tests.support.jobs import run_jobs
from tests.support.war import War


def upload(content, **more):
    return {"file": SimpleUploadedFile("war.warroom", content), **more}


def test_an_umpire_exports_and_another_imports(umpire, owner, stranger, client_for):
    war, first, second = War(umpire, owner), client_for(umpire), client_for(stranger)
    page = reverse("archives:campaign", args=[war.slug])
    assert (client_for(owner).post(page).status_code, second.post(page).status_code) == (403, 404)
    first.post(page)
    assert "Waiting for its turn" in first.post(page, follow=True).text
    run_jobs(twice=True)
    link = reverse("archives:download", args=[Transfer.objects.get().uuid])
    assert link in first.get(page).text
    assert client_for(owner).get(link).status_code == 404
    assert "took an archive" in Correction.objects.get(faction=None).summary
    content = first.get(link).getvalue()

    form = reverse("archives:import")
    assert "cut short" in second.post(form, upload(content[:-9])).text
    assert "already on this site" in second.post(form, upload(content)).text
    waits = {second.post(form, upload(content, as_copy="on")).url for _ in range(2)}
    run_jobs(twice=True)
    assert (len(waits), Campaign.objects.count()) == (1, 2)
    assert "To command Blue in Toy War (copy)" in second.get(waits.pop(), follow=True).text
    seats = second.post(reverse("archives:campaign_seats", args=["toy-war-2"]), follow=True)
    client_for(owner).post(seats.context["vacancies"][0][1])
    assert owner.memberships.count() == 2

    Job.objects.filter(kind="archives.expire").update(due_at=timezone.now())
    run_jobs()
    assert not Transfer.objects.exists()


def test_an_umpire_who_plays_gets_no_archive_until_the_war_is_over(umpire, api_for, client_for):
    war, api = War(umpire), api_for(umpire)
    exports = reverse("api:archives:campaign", args=[war.slug])
    file = reverse("api:archives:download", args=[api.post(exports).json()["uuid"]])
    assert api.get(file).status_code == 409
    run_jobs()
    campaign_join(war.campaign, umpire, war.blue)
    for refused in (api.post(exports), api.get(file)):
        assert (refused.status_code, refused.json()["code"]) == (403, "also_plays")
    page = client_for(umpire).get(reverse("archives:campaign", args=[war.slug])).text
    assert "You also play" in page
    assert "Download" not in page
    campaign_end(war.campaign)
    assert api.get(file).getvalue().startswith(b"PK")


def test_the_api_imports_and_says_why_an_import_failed(umpire, owner, stranger, api_for):
    content, api = exported(War(umpire, owner).campaign), api_for(stranger)

    def outcome(file):
        sent = api.post(reverse("api:archives:import"), upload(file, as_copy=True), "multipart")
        run_jobs()
        return api.get(reverse("api:archives:transfer", args=[sent.json()["uuid"]])).json()

    failed = outcome(edited(content, lambda t: t["accounts.user"][0].update(is_staff=True)))
    assert (failed["state"], failed["slug"], Campaign.objects.count()) == ("failed", None, 1)
    assert "is_staff" in failed["reason"]
    assert outcome(content)["slug"] == "toy-war-2"
    assert len(api.get(reverse("api:archives:transfers")).json()["results"]) == 1
    vacancies = reverse("api:archives:campaign_seats", args=["toy-war-2"])
    assert api.get(vacancies).json()[0]["invitation"] is None
    links = [api.post(vacancies, how).json()[0]["invitation"] for how in ({}, {}, {"afresh": True})]
    assert links[0] == links[1] != links[2]
