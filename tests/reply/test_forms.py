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
        assert pipeline.reply(said.format("telescope")).text == asked.format("telescope")
