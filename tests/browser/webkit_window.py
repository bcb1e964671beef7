"""A WebKit window for WebKitWebDriver: `webkit_window.py PROFILE`, with the system's Python.

WebKitGTK's own MiniBrowser keeps nothing on disk under automation, so it cannot show what
outlasts a restart. This one also uses no network but for its pages. `--check` only imports.
"""

import sys


def main(profile):
    import gi

    gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
    from gi.repository import Gtk, WebKit2

    if profile == "--check":
        return
    data = WebKit2.WebsiteDataManager(
        base_data_directory=f"{profile}/data", base_cache_directory=f"{profile}/cache"
    )
    data.set_network_proxy_settings(WebKit2.NetworkProxyMode.NO_PROXY, None)
    context = WebKit2.WebContext(
        website_data_manager=data, process_swap_on_cross_site_navigation_enabled=True
    )
    context.set_automation_allowed(True)
    view = WebKit2.WebView(web_context=context, is_controlled_by_automation=True)
    view.connect("close", lambda _: Gtk.main_quit())
    window = Gtk.Window(default_width=1400, default_height=900, child=view)
    window.show_all()

    def on_session(_, session):
        about = WebKit2.ApplicationInfo()
        about.set_name("webkit_window")
        session.set_application_info(about)
        session.connect("create-web-view", lambda _: view)

    context.connect("automation-started", on_session)
    Gtk.main()


if __name__ == "__main__":
    main(sys.argv[1])
