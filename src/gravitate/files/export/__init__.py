"""Records a run into other tools' files. Writers see a `Stage`, never the simulation's class."""
