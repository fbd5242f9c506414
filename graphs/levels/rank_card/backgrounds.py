"""An uploaded background. Only its pixels are kept, so neither a photograph's place nor a hidden file is passed on."""

import io
from typing import IO

from django.utils.translation import gettext
from PIL import Image, ImageOps

from graphs.levels.rank_card.themes import HEIGHT, WIDTH
from tomori.core.errors import Refused

FORMATS = ["PNG", "JPEG", "WEBP", "GIF"]
MAX_MEGAPIXELS = 25


def reencode_background(upload: IO[bytes]) -> bytes:
    """A JPEG of the card's size, cut from the middle."""
    try:
        picture: Image.Image = Image.open(upload, formats=FORMATS)
        if picture.width * picture.height > MAX_MEGAPIXELS * 10**6:
            raise Image.DecompressionBombError
        picture.draft("RGB", (WIDTH, WIDTH))
        ImageOps.exif_transpose(picture, in_place=True)
        picture = ImageOps.fit(picture.convert("RGBA"), (WIDTH, HEIGHT), Image.Resampling.LANCZOS)
    except Image.DecompressionBombError as error:
        too_large = gettext("A background may have at most %(count)d million pixels. Make it smaller.")
        raise Refused(too_large % {"count": MAX_MEGAPIXELS}) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise Refused(gettext("This is not a PNG, JPEG, WebP or GIF picture, or it is damaged.")) from error
    flat, encoded = Image.new("RGB", picture.size, "gray"), io.BytesIO()
    flat.paste(picture, mask=picture)
    flat.save(encoded, "JPEG", quality=90)
    return encoded.getvalue()
