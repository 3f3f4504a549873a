"""sayso's worker for speech engines that are only libraries: `python sayso_worker.py ENGINE`.

It runs in the engine's own environment, so it imports nothing else but the standard library.
"""

from __future__ import annotations

import array
import json
import os
import sys
import wave
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

Request = dict[str, Any]


def main() -> None:
    speak = {"openvoice": openvoice, "neutts": neutts, "fireredtts2": fireredtts2}[sys.argv[1]]
    # The libraries print, some of them from C, so replies get a channel of their own.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    print(json.dumps({"type": "ready"}), file=replies, flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        reply = {"id": request["id"], "ok": True}
        try:
            speak(request)
        except ImportError as error:
            reply.update(ok=False, error=f"{error}. Set the voice's program to a Python that has the engine")
        except Exception as error:
            reply.update(ok=False, error=" ".join(f"{type(error).__name__}: {error}".split()))
        print(json.dumps(reply), file=replies, flush=True)


def openvoice(request: Request) -> None:
    """MeloTTS says the words, and OpenVoice gives them the sample's timbre."""
    import torch

    checkpoints, device = folder(request, "checkpoints", "options.checkpoints"), request["device"]
    speaker, path = request["voice"], request["output_audio_path"]
    base, converter = melo(request["language"], device), tone_converter(checkpoints, device)
    base.tts_to_file(request["text"], base.hps.data.spk2id[speaker], path, speed=request["speed"], quiet=True)
    source = checkpoints / "base_speakers" / "ses" / f"{speaker.lower().replace('_', '-')}.pth"
    converter.convert(
        audio_src_path=path,
        src_se=torch.load(str(source), map_location=device),
        tgt_se=encoded(converter.extract_se, *sample(request)),
        output_path=path,
        message="@MyShell",
    )


def neutts(request: Request) -> None:
    names = ("model", "backbone_device", "codec", "codec_device", "language")
    model = neutts_model(*(request[name] for name in names))
    audio = model.infer(request["text"], encoded(model.encode_reference, *sample(request)), transcript(request))
    write(request, audio, model.sample_rate)


def fireredtts2(request: Request) -> None:
    model = firered_model(folder(request, "model", "model"), request["device"])
    prompt = {"prompt_wav": request["sample"], "prompt_text": transcript(request)} if "sample" in request else {}
    # Its `sample_rate` is that of its input.
    write(request, model.generate_monologue(text=request["text"], **prompt), 24_000)


@cache
def melo(language: str, device: str) -> Any:
    from melo.api import TTS

    return TTS(language=language, device=device)


@cache
def tone_converter(checkpoints: Path, device: str) -> Any:
    from openvoice.api import ToneColorConverter

    converter = ToneColorConverter(str(checkpoints / "converter" / "config.json"), device=device)
    converter.load_ckpt(str(checkpoints / "converter" / "checkpoint.pth"))
    return converter


@cache
def neutts_model(backbone: str, backbone_device: str, codec: str, codec_device: str, language: str) -> Any:
    from neutts import NeuTTS

    return NeuTTS(
        backbone_repo=backbone,
        backbone_device=backbone_device,
        codec_repo=codec,
        codec_device=codec_device,
        language=language,
    )


@cache
def firered_model(pretrained: Path, device: str) -> Any:
    import torch
    from fireredtts2.fireredtts2 import FireRedTTS2

    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    return FireRedTTS2(pretrained_dir=str(pretrained), gen_type="monologue", device=device)


@lru_cache(maxsize=2)
def encoded(encode: Any, path: str, _changed: int) -> Any:
    return encode(path)


def sample(request: Request) -> tuple[str, int]:
    """The path, and the time that tells one recording there from the next."""
    return request["sample"], os.stat(request["sample"]).st_mtime_ns


def transcript(request: Request) -> str:
    if not request.get("sample_text"):
        raise ValueError("set the voice's sample_text to the words that are spoken in its sample")
    return str(request["sample_text"])


def folder(request: Request, name: str, setting: str) -> Path:
    if not request[name] or not Path(request[name]).is_dir():
        raise ValueError(f"set the voice's {setting} to the folder that holds the downloaded model")
    return Path(request[name])


def write(request: Request, audio: Any, rate: int) -> None:
    """`audio` is a NumPy array or a tensor, from -1 to 1."""
    samples = array.array("h", (round(32767 * max(-1.0, min(1.0, it))) for it in audio.reshape(-1).tolist()))
    with wave.open(request["output_audio_path"], "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.tobytes())


if __name__ == "__main__":
    main()
