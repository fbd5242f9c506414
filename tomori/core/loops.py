import asyncio
import threading

_loops: dict[str, asyncio.AbstractEventLoop] = {}
_lock = threading.Lock()


def background_loop(name: str) -> asyncio.AbstractEventLoop:
    """A lasting event loop on a thread of its own, to which ordinary threads hand coroutines."""
    with _lock:
        if name not in _loops:
            _loops[name] = asyncio.new_event_loop()
            threading.Thread(target=_loops[name].run_forever, name=name, daemon=True).start()
        return _loops[name]
