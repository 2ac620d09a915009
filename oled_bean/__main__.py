from oled_bean.cli.main import run

run()
