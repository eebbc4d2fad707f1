"""A learning platform for the tests. lti1p3platform does all of the protocol; this only puts it on a port.

Its argument is rapt's address. It prints its own. PUT /course changes what the course holds.
"""

import html
import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.service_connector import NamesRoleProvisioningService

TOOL = sys.argv[1]
PAGE_SIZE = 2
course = {"id": "course-1", "members": [], "claims": {}, "lifetime": 300, "failing_page": 0, "next_site": None}


def new_key():
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem().decode(), key.export_to_pem(private_key=True, password=None).decode()


class Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, **_):
        public, private = new_key()
        self._registration = (
            Registration()
            .set_iss(SITE)
            .set_client_id("rapt")
            .set_deployment_id("deployment-1")
            .set_launch_url(f"{TOOL}/sign-on/lti/launch")
            .set_oidc_login_url(f"{TOOL}/sign-on/lti/login")
            .set_tool_key_set_url(f"{TOOL}/api/sign-on/lti/keys")
            .set_platform_public_key(public)
            .set_platform_private_key(private)
        )

    def get_registration_by_params(self, **_):
        return self._registration


class Incoming(Request):
    def build_metadata(self, request):
        return request


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, **_):
        self._lti_message_hint = "link 1&2"

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def prepare_launch(self, preflight_response):
        expected = {"lti_message_hint": "link 1&2", "scope": "openid", "response_mode": "form_post", "prompt": "none"}
        assert expected.items() <= preflight_response.items()
        user = next(member for member in course["members"] if member["user_id"] == preflight_response["login_hint"])
        self.set_user_data(user["user_id"], user["roles"], user.get("name"), user.get("email"))
        self.set_resource_link_claim("link-1")
        self.set_launch_context_claim(course["id"], context_title="Year 9 <Maths>")
        self.set_nrps(f"{SITE}/members")
        self.set_extra_claims(course["claims"])
        self.set_id_token_expiration(course["lifetime"])

    def render_launch_form(self, launch_data, **_):
        return form(launch_data.pop("launch_url"), launch_data)


class Members(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(id=course["id"], label="M9", title="Year 9 <Maths>")

    def get_member_data_page(self, page=1, limit=PAGE_SIZE, **_):
        members = course["members"]
        return {"content": members[(page - 1) * limit : page * limit], "has_next": page * limit < len(members)}


def form(action, fields):
    inputs = "".join(f'<input type="hidden" name="{name}" value="{html.escape(it)}">' for name, it in fields.items())
    return f'<form method="post" action="{action}">{inputs}</form><script>document.forms[0].submit()</script>'


class Handler(BaseHTTPRequestHandler):
    def answer(self, body, status=200, **headers):
        self.send_response(status)
        self.send_header("content-type", "text/html" if isinstance(body, str) else "application/json")
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def body(self):
        return self.rfile.read(int(self.headers["content-length"])).decode()

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        request = Incoming({"method": "GET", "get_data": query, "form_data": {}, "headers": self.headers})
        if url.path == "/framed":
            self.answer(f'<iframe width="700" height="500" src="/link?{html.escape(url.query)}"></iframe>')
        elif url.path == "/link":
            login = Login(request, platform)
            login.set_lti_message_hint()
            action, fields = login.initiate_login(query["user"]).split("?")
            self.answer(form(action, dict(parse_qsl(fields))))
        elif url.path == "/authorize":
            self.answer(Launch(request, platform).lti_launch())
        elif url.path == "/keys":
            self.answer(platform.get_jwks())
        elif url.path == "/members":
            query.update(page=int(query.get("page", 1)), limit=PAGE_SIZE)
            if query["page"] == course["failing_page"]:
                return self.answer({}, 500)
            service = Members(request, platform, f"{course['next_site'] or SITE}/members")
            response = service.handle_resp(service.handle_get_members)
            following = (response.result or {}).pop("next", None)
            self.answer(response.result, response.code, **({"link": generate_next_link(following)} if following else {}))
        else:
            self.answer({}, 404)

    def do_POST(self):
        self.answer(platform.get_access_token(dict(parse_qsl(self.body()))))

    def do_PUT(self):
        if self.path == "/new-key":
            platform.init_platform_config()
        course.update(json.loads(self.body()))
        self.answer({})

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
# Another site than rapt's 127.0.0.1, so that a frame is a third party's.
SITE = f"http://localhost:{server.server_port}"
platform = Platform()
print(SITE, flush=True)
server.serve_forever()
