from rasa_s2stemp.reply.pipeline import Pipeline
from tests import toy

FORMS = {"I finished the {}": "How did the {} go?", "I am starting the {}": "When is the {} due?"}


def test_pairs_teach_which_form_suits_a_message(train, tmp_path):
    settings = toy.write(tmp_path, "question")
    rows = [
        f"{said}\t{asked}\n".replace("{}", thing) for thing in toy.THINGS for said, asked in FORMS.items()
    ]
    (tmp_path / "question.tsv").write_text("".join(rows))
    pipeline = Pipeline(train("question", settings))
    for said, asked in FORMS.items():
        ranked = [candidate.text for candidate in pipeline.reply(said.format("telescope")).candidates]
        forms = [form.format("telescope") for form in FORMS.values()]
        assert min(forms, key=ranked.index) == asked.format("telescope")
