"""The benchmark cases that come with oled."""
