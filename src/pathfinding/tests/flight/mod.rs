mod dijkstra;
mod oracle;
mod scenes;
