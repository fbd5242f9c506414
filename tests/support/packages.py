OUR_PACKAGES = {"assistant", "commands", "graphs", "memory", "proxy", "tomori"}
