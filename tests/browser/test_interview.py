"""The interview page: a whole preparation, the goal, review, the mock interview, and keeping progress safe."""

import json
import re
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from in_page import INTERVIEW, answer, assert_well_set, calculate, press, run_code, stored, stored_progress, storing
from playwright.sync_api import expect
from serving import PHONE, launch, visitor

from mlstats import bank
from mlstats.practice import store
from mlstats.practice.clock import Clock
from mlstats.practice.goal import Goal
from mlstats.practice.page.records import import_progress, to_save
from mlstats.practice.plan import plan
from mlstats.practice.progress import Event, Progress
from mlstats.practice.tasks import MOCK

VERSION_1 = json.loads((Path(__file__).parents[1] / "practice/progress-v1.json").read_text(encoding="utf-8"))
PROMISING = "navigator.storage.persist = async () => true"


def rate(panel, rating):
    """By the checklist, if the answer has one."""
    press(panel, "Show the answer")
    expect(panel.get_by_text("The answer", exact=True)).to_be_visible()
    for point in panel.locator("[data-part=stage]").get_by_role("checkbox").all() if rating == "Knew it" else ():
        point.check()
    press(panel, rating)


def do(panel, task):
    if task.kind == "question":
        rate(panel, "Knew it")
    elif task.kind == "problem":
        calculate(panel.locator(".ml-problem"), task.item.answer, correct=True)
        press(panel, "Next task")
    elif task.kind == "challenge":
        run_code(panel.locator(".ml-challenge"), task.item.solution, correct=True)
        press(panel, "Next task")
    elif task.item:
        expect(panel.locator("textarea")).to_have_value("")
        answer(panel.locator(".ml-exercise"), "\n".join(task.item.lines), correct=True)
        assert_well_set(panel)
        press(panel, "Next task")
    else:
        press(panel, "I have read it")


def test_a_five_day_preparation_on_a_phone(visit):
    zone = ZoneInfo("America/Los_Angeles")
    now = datetime(2027, 3, 12, 21, tzinfo=zone)  # tomorrow in UTC, and two days before the clocks change
    page = visit(INTERVIEW, timezone_id=zone.key, **PHONE)
    page.clock.install(time=now)
    start, today, review, mock = (page.locator(f"#ml-{name}") for name in ("interview", "today", "review", "mock"))
    page.get_by_label("Interview date").fill("2027-03-17")
    page.get_by_label("Time a day").select_option("1 hour")
    page.get_by_role("combobox", name="Role").select_option("biostatistics")
    press(start, "Take the diagnostic")
    for number in range(1, 11):
        expect(start).to_contain_text(f"Question {number} of 10")
        if number == 4:
            page.reload()
        rate(start, "Missed it" if number > 7 else "Knew it")
    expect(start).to_contain_text("You answered 7 of 10")
    expect(page.get_by_label("Time a day")).to_have_value("60")
    expect(today).to_contain_text("in 5 days, on Wednesday 17 March")
    progress = stored_progress(page)
    missed = {bank.question(id).chapter for id, rating in progress.ratings.items() if rating == "missed"}
    expect(today).to_contain_text("Read chapter")  # the list is made again after the report shows
    before = today.inner_text()

    page.clock.fast_forward("20:00")
    press(review, "Review 3 items")
    for number in range(1, 4):
        expect(review).to_contain_text(f"Task {number} of 3")
        rate(review, "Knew it")
    expect(review).to_contain_text("The next review is on Saturday 13 March")
    assert today.inner_text() == before

    read = set()
    for day in range(5):
        tasks = plan(stored_progress(page), Clock(now + timedelta(days=day), zone)).pending
        expect(today).to_contain_text(f"Today · {sum(task.minutes for task in tasks)} min")
        assert_well_set(today)
        press(today, "Start today’s list")
        for number, task in enumerate((task for task in tasks if task != MOCK), start=1):
            expect(today).to_contain_text(f"Task {number} of")
            if (day, number) == (1, 2):
                page.reload()
            do(today, task)
        read |= {task.chapter for task in tasks if task.kind == "read"}
        if MOCK in tasks:
            press(today, "Start the mock interview")
            for _ in range(12):
                rate(mock, "Knew it")
        expect(today).to_contain_text(re.compile(r"Today · 0 of \d+ min left.*That is all for today"))
        page.clock.set_system_time(now + timedelta(days=day + 1))  # the open page must notice

    page.reload()
    expect(today).to_contain_text("Your interview is today")
    expect(mock).to_contain_text("You answered 6 of 6")
    expect(start).to_contain_text("Your report of Friday 12 March")
    assert read == missed
    today.get_by_role("checkbox", name="sheet of results").click()
    expect(today.get_by_role("checkbox", name="sheet of results")).to_be_checked()


def test_only_a_usable_choice_is_saved(visit):
    page = visit(INTERVIEW)
    panel, day = page.locator("#ml-interview"), page.get_by_label("Interview date")
    day.fill("2020-01-01")
    page.reload()
    expect(day).to_have_value("2020-01-01")
    assert not page.workers
    press(panel, "Take the diagnostic")
    expect(panel).to_contain_text("must be today or in the next")
    day.fill("20270-01-01")
    press(panel, "Make the plan")
    expect(panel).to_contain_text("four-digit year")
    day.fill("")
    day.press_sequentially("03")
    press(panel, "Make the plan")
    expect(panel).to_contain_text("date is incomplete")
    page.reload()
    press(panel, "Make the plan")
    expect(page.locator("#ml-today")).to_contain_text("You have not given an interview date")
    assert not stored(page)

    topic = bank.question("hat-name").topic
    panel.get_by_text("Topics:").click()
    panel.get_by_label(topic, exact=True).check()
    press(panel, "Make the plan")
    press(page.locator("#ml-today"), re.compile(f"Answer {bank.question('hat-name').name}$"))
    rate(page.locator("#ml-today"), "Knew it")
    expect(page.locator("#ml-today")).to_contain_text("Task 2 of")
    assert Goal.of(stored_progress(page)) == Goal(topics=(topic,))
    assert stored_progress(page).ratings == {"hat-name": "knew"}


def test_a_mock_interview_reports_overtime_and_misses_after_a_reload(visit):
    page = visit(INTERVIEW, **PHONE)
    page.clock.install()
    panel = page.locator("#ml-mock")
    press(panel, "Start the interview")
    expect(panel.get_by_role("timer")).to_contain_text("left")
    page.clock.fast_forward("03:39")
    expect(panel.get_by_role("timer")).to_contain_text("over")
    rate(panel, "Knew it")
    rate(panel, "Missed it")
    rate(panel, "Missed it")
    expect(panel).to_contain_text("The follow-up")
    press(panel, "Stop")
    expect(panel).to_contain_text("You answered 0 of 2 in full")
    page.reload()
    expect(panel.locator("li")).to_contain_text(["the follow-up fell short", "missed", "over time"])
    assert sorted(stored_progress(page).ratings.values()) == ["missed", "partly"]
    assert_well_set(panel)


def test_a_review_starts_from_an_empty_box_while_unreadable_progress_is_left_alone(visit, tmp_path):
    then = datetime.now(UTC) - timedelta(hours=1)
    misses = [Event.new("attempt", "hat-trace", "wrong", "tr(H) = n", then), Event.new("hint", "hat-trace", at=then)]
    newer = json.dumps({"format": "mlstats-progress", "version": 3, "events": []})
    entries = to_save(misses, {}) | {"mlstats:event:newer": newer}
    page = visit(INTERVIEW, storing(entries))
    expect(page.locator("#ml-interview")).to_contain_text("from a newer mlstats")

    for content, cause in (
        (newer, "newer mlstats"),
        (newer[:20], "damaged"),
        ("", "damaged"),
        ("[]", "not an mlstats"),
        (json.dumps(VERSION_1).replace("2027-01-09", "0001-01-01"), "plausible year"),
    ):
        (file := tmp_path / f"&lt;{len(content)}.json").write_text(content)
        page.locator("input[type=file]").set_input_files(file)
        expect(page.locator("#ml-progress")).to_contain_text(f"Cannot import {file.name}")
        expect(page.locator("#ml-progress")).to_contain_text(cause)
    assert stored(page) == entries

    panel = page.locator("#ml-review")
    press(panel, "Review 1 item")
    expect(panel.locator("textarea")).to_have_value("")
    expect(panel.get_by_text("Hint 2 of")).to_be_hidden()
    panel.get_by_text("Your earlier answer").click()
    expect(panel.get_by_text("tr(H) = n", exact=True)).to_be_visible()
    panel.locator("textarea").fill("tr(H)")
    page.reload()
    expect(panel.locator("textarea")).to_have_value("tr(H)")
    panel.get_by_text("Worked solution").click()
    press(panel, "Next task")
    expect(panel).to_contain_text("Nothing is due yet")
    assert stored(page).items() >= entries.items()


def test_version_1_entries_open_whole_and_a_backup_is_offered_until_one_is_made(visit, tmp_path):
    entries = {f"mlstats:event:{e['id']}": json.dumps(VERSION_1 | {"events": [e]}) for e in VERSION_1["events"]}
    page = visit(INTERVIEW, storing(entries | {"mlstats:minutes": "60"}))
    expect(page.get_by_label("Interview date")).to_have_value("2027-01-09")
    expect(page.get_by_label("Time a day")).to_have_value("60")
    expect(page.locator("#ml-progress")).to_contain_text(re.compile(r"1 of \d+ exercises solved"))
    with page.expect_download() as download:
        press(page, "Save a backup")
    expect(page.get_by_role("button", name="Save a backup")).to_be_hidden()
    download.value.save_as(file := tmp_path / "backup.json")
    assert set(store.load(file).events) > set(Progress.from_json(json.dumps(VERSION_1)).events)
    assert Goal.of(store.load(file)).minutes == 60 and stored(page).items() >= entries.items()

    page.get_by_label("Time a day").select_option("2 hours")
    press(page, "Make the plan")
    expect(page.get_by_role("button", name="Save a backup")).to_be_visible()


def test_the_site_asks_for_lasting_storage(visit):
    page = visit(INTERVIEW, storing(to_save([Event.new("hint", "hat-trace")], {})) + PROMISING)
    expect(page.locator("#ml-progress")).to_contain_text("has promised to keep")
    expect(page.get_by_role("button", name="Save a backup")).to_be_hidden()


def test_the_site_can_be_installed(browser, root):
    """In the full browser, since the headless shell installs nothing."""
    with launch(browser.browser_type) as full:
        page = visitor(full, root, faults := []).new_page()
        page.goto(INTERVIEW)
        session = page.context.new_cdp_session(page)
        manifest = session.send("Page.getAppManifest")
        assert not manifest["errors"] and manifest["manifest"]["startUrl"].startswith(page.url)
        errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"} and not faults


def test_an_import_never_replaces_a_damaged_entry():
    progress = Progress((Event.new("hint", "hat-trace"),))
    [key] = to_save(progress.events, {})
    content = b64encode(progress.to_json().encode("utf-16")).decode()
    saved = import_progress({key: "{torn"}, "copy.json", content)["save"]
    assert key not in saved and [Progress.from_json(text) for text in saved.values()] == [progress]
