from helpers.fit.regression.clozes import forms_of as forms_of  # MOVED  # noqa
