from aridcast.cli import app

app(prog_name="aridcast")
