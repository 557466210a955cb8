"""Files shipped with the program: icons, themes, translations, guides and thumbnails."""
