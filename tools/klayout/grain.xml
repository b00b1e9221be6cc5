<?xml version="1.0" encoding="utf-8"?>
<salt-grain>
 <name>surfsim</name>
 <version>0.1.0</version>
 <api-version>0.28</api-version>
 <title>Wet etching of silicon</title>
 <doc>Etches a layer in KOH or TMAH, shows the wafer in 3D and adds the etched outlines as new layers. Needs libsurfsim and an OpenCL driver.</doc>
 <license>Apache-2.0</license>
</salt-grain>
