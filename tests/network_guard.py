"""Keep tests on this machine. A test that reaches for another host fails."""

import ipaddress
import os
import sys

CLOSED_PORT = "http://127.0.0.1:9"  # nothing listens there
reached_for = []


class OutsideHostError(RuntimeError):
    pass


def install():
    """Call before HanLP or the hub's client is imported: each reads its address only once."""
    # A proxy on loopback would hide where a request is going.
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    os.environ["NO_PROXY"] = "*"  # or macOS and Windows would use the system's proxy
    # Child processes inherit these addresses, though not the audit hook.
    os.environ.setdefault("HANLP_URL", f"{CLOSED_PORT}/hanlp/")
    os.environ.setdefault("HF_ENDPOINT", CLOSED_PORT)
    sys.addaudithook(_refuse_outside_hosts)


def _refuse_outside_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if not is_local(host):
        reached_for.append(host)  # the code under test may swallow the exception
        raise OutsideHostError(f"a test reached for {host}")


def is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return not host or host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
