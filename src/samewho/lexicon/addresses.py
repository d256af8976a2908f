"""E-mail addresses: what one looks like, which belong to no one person, and which spell a name."""

import re

from samewho.lexicon.name_frequencies import given_name_share

ADDRESS = re.compile(r"(?<![\w.+=-])\w[\w.+=-]*(?:'\w[\w.+=-]*)?@\w[\w-]*(?:\.\w[\w-]*)+")

# An address with one of these among the words before its @ is that of an office, a list or a program.
_OF_NO_ONE = frozenset(
    """abuse account accounting accounts admin administracion administration administrator alert alerts all announce
    announcement announcements atencion auto automated ayuda billing board booking bookings bounce bounces careers
    clientes comercial comms compras comunicacion contabilidad contact contacto correo customer customers
    customerservice daemon department dept desk dev devel digest direccion directors discuss donotreply editor
    editorial enquiries equipo events everyone facturacion feedback finance gabinete general gerencia group hello help
    helpdesk hola hr info informacion inquiries invitations invoices it jira jobs legal list lists mail mailbox mailer
    management marketing media members news newsletter newsroom noreply noresponder notificaciones notification
    notifications notify office oficina orders payroll pedidos postmaster prensa press privacy recepcion reception
    redaccion registro reply reservas reservations root rrhh sales secretaria secretariat security service services
    servicio soporte staff subscriptions support system team todos updates user users ventas webmaster""".split()
)


def _words(address: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", address.partition("@")[0].partition("+")[0].lower())


def is_shared(address: str) -> bool:
    """As info@ is, and acme@acme.com."""
    words = _words(address)
    return not _OF_NO_ONE.isdisjoint(words) or words == [address.partition("@")[2].partition(".")[0].lower()]


def name_in(address: str) -> str:
    """Ana Ruiz for ana.ruiz@, and nothing for aruiz@."""
    words = _words(address)
    spelt = 1 < len(words) < 5 and len(words[0]) > 1 and len(words[-1]) > 1 and given_name_share(words[0])
    return " ".join(word.capitalize() for word in words) if spelt else ""
