from core.project import settings
from core.project.location import locate
from tests.properties.damage import chances, damaged_text, saved
from tests.properties.outcomes import given

SOUND = 'review = "required"\nbudget = 900 # small\nshare = true\n"capture" = "off"\n'


def test_any_settings_file_gives_usable_settings_and_the_same_from_its_cache(memory, project):
    memory.ws.create_store()
    (path := project / ".backstory/config.toml").parent.mkdir()
    place, defaults = locate(str(project)), settings.Settings().as_dict()
    for chance in chances(300):
        with given(text := damaged_text(chance, SOUND)):
            path.write_bytes(saved(text))
            loaded = settings.load(place)
            assert settings.load(place) == loaded
            for name, value in loaded.settings.as_dict().items():
                assert type(value) is type(defaults[name])
                assert settings.checked(name, value, "user") == value
            assert all("config.toml" in line and "\n" not in line for line in loaded.problems)
