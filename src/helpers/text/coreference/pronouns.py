from helpers.text.coreference.agreement import is_plural_pronoun as is_plural_pronoun  # MOVED  # noqa
