export const CONFIG_FILE = "conduct.yaml";
export const CONFIG_NAMES = [CONFIG_FILE, "conduct.yml"];
