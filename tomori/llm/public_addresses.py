"""Keeps a team's endpoint off the operator's own network."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# Listed in full, because what `is_global` says about these differs between Python's patch releases.
NOT_PUBLIC = [
    ip_network(network)
    for network in (
        *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"),
        *("192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24"),
        *("203.0.113.0/24", "224.0.0.0/3", "168.63.129.16/32"),
        *("2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20"),
    )
]
# Mapped, compatible, NAT64, local and multicast addresses all lie outside this range.
GLOBAL_IPV6 = ip_network("2000::/3")


def is_public(text: str) -> bool:
    address: IPv4Address | IPv6Address = ip_address(text)
    if address.version == 6 and address not in GLOBAL_IPV6:
        return False
    return not any(address in network for network in NOT_PUBLIC)
