"""An OpenSSH server of the tests' own, with throwaway keys, on the loopback."""

import getpass
import shlex
import socket
import subprocess

from tests.terminal import HASHMARK, alive, environment

SSHD = "/usr/sbin/sshd"


class Server:
    """The key `gm` may run anything. The key `player` is forced to `watch`."""

    def __init__(self, home, folder):
        self.home, self.folder = home, folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        host, gm, player = map(self.key, ("host", "gm", "player"))
        forced = f'restrict,pty,command="{self.remote("watch")}"'
        self._write("authorized_keys", gm, f"{forced} {player}")
        self._write("known_hosts", f"[127.0.0.1]:{self.port} {host}")
        variables = environment(HOME=str(home))
        del variables["TERM"]
        self._write(
            "sshd_config",
            f"ListenAddress 127.0.0.1:{self.port}",
            f"HostKey {home}/host",
            f"AuthorizedKeysFile {home}/authorized_keys",
            "AuthenticationMethods publickey",
            "PidFile none",
            "StrictModes no",
            "PermitUserRC no",
            "DisableForwarding yes",
            "SetEnv " + " ".join(f'"{name}={value}"' for name, value in variables.items()),
        )
        self._write(
            "ssh_config",
            f"Port {self.port}",
            f"User {getpass.getuser()}",
            f"UserKnownHostsFile {home}/known_hosts",
            "GlobalKnownHostsFile none",
            "StrictHostKeyChecking yes",
            "IdentitiesOnly yes",
            "IdentityAgent none",
            "BatchMode yes",
        )
        self._write("pids")
        self._write("log")

    def _write(self, name, *lines):
        (self.home / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")

    def key(self, name):
        command = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.home / name]
        subprocess.run(command, check=True)
        return (self.home / f"{name}.pub").read_text("utf-8").strip()

    def remote(self, *arguments):
        """A shell command that notes its process id and becomes Hashmark."""
        command = shlex.join([*HASHMARK, "-C", str(self.folder), *arguments])
        return f"echo $$ >> {shlex.quote(str(self.home / 'pids'))}; exec {command}"

    def ssh(self, key, command, terminal="-t"):
        files = ["-F", str(self.home / "ssh_config"), "-i", str(self.home / key)]
        return ["ssh", *files, terminal, "127.0.0.1", command]

    def running(self):
        return [pid for pid in map(int, (self.home / "pids").read_text().split()) if alive(pid)]

    def log(self):
        return (self.home / "log").read_text("utf-8")
